<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/outrider">
    <file>LICENSE</file>
    <file>art/default.jpg</file>
    <file>icons/outrider-128.png</file>
    <file>ui/style.css</file>
    <file>ui/article.ui</file>
    <file>ui/play_bar.ui</file>
    <file>ui/failure.ui</file>
    <file>ui/home.ui</file>
    <file>ui/notes.ui</file>
    <file>ui/picker.ui</file>
    <file>ui/question.ui</file>
    <file>ui/row.ui</file>
    <file>ui/set_aside_list.ui</file>
    <file>ui/settings.ui</file>
    <file>ui/dialog.ui</file>
    <file>ui/sign_in.ui</file>
    <file>ui/toast.ui</file>
    <file>ui/view.ui</file>
    <file>ui/web_prompt.ui</file>
    <file>ui/window.ui</file>
  </gresource>
</gresources>
