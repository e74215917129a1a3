<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.outrider.Launcher</id>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <name>Outrider</name>
  <summary>Update your game, sign in and play</summary>
  <summary xml:lang="ru">Обновите игру, войдите и играйте</summary>
  <description>
    <p>
      Outrider installs a game from its studio's signed releases, keeps it up to date with small
      patches, signs you in and starts it. An interrupted update never breaks the game or its saves.
    </p>
    <p xml:lang="ru">
      Outrider устанавливает игру из подписанных выпусков студии, обновляет её небольшими патчами,
      выполняет вход и запускает игру. Прерванное обновление не повредит ни игре, ни сохранениям.
    </p>
  </description>
  <launchable type="desktop-id">outrider.desktop</launchable>
  <provides>
    <binary>outrider</binary>
    <binary>outrider-cli</binary>
    <binary>outrider-publish</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
