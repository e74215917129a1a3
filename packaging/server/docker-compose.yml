# Serves ./repository, the folder that outrider-publish writes, on port 8080.
services:
  updates:
    image: nginx:stable-alpine
    restart: unless-stopped
    ports:
      - "8080:80"
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./repository:/srv/outrider:ro
