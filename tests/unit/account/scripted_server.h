/* An HTTP server on loopback that gives prepared answers in order, and 503 when it has none. */
#pragma once

#include <glib.h>

typedef struct ScriptedServer ScriptedServer;

ScriptedServer *scripted_server_new(void);
void scripted_server_free(ScriptedServer *server);
const char *scripted_server_url(const ScriptedServer *server);

/* Apostrophes in `body` are sent as double quotes. */
void scripted_server_answer(ScriptedServer *server, guint status, const char *body);
/* The oldest unread request as "PATH BODY", with apostrophes for double quotes; or NULL. */
char *scripted_server_request(ScriptedServer *server);
