; The per-user Setup.exe that `outrider-publish bundle` makes. That command writes defines.nsh:
;
;   ID, NAME_EN, NAME_RU, VERSION   the game's
;   FILES, EXE                      the player's folder, and the stub in it
;   ICON, OUT
;   SIGN                            optional: a program that signs the file it is given
;
; /S installs or uninstalls silently, and /D=FOLDER chooses the folder. Exit codes are Outrider's.

Unicode true
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include "defines.nsh"
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Outrider.${ID}"
!define CLI "outrider-cli.exe"
!define EXIT_USAGE 2
!define EXIT_BUSY 7

Name "$(GameName)" "$(GameLabel)"
BrandingText "$(GameLabel)"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\${ID}"
InstallDirRegKey HKCU "${APPS_ENTRY}" InstallLocation
!ifdef SIGN
  !uninstfinalize '"${SIGN}" "%1"' = 0
!endif

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "side.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${EXE}"
; The finish page's second tick box, whatever its name says.
!define MUI_FINISHPAGE_SHOWREADME ""
!define MUI_FINISHPAGE_SHOWREADME_TEXT "$(DesktopShortcut)"
!define MUI_FINISHPAGE_SHOWREADME_FUNCTION MakeDesktopShortcut
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Farewell)"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Russian
!include "texts.nsh"

!macro GiveUp CODE
  SetErrorLevel ${CODE}
  Quit
!macroend

!macro RetryOrGiveUp MESSAGE
  ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${MESSAGE}" /SD IDCANCEL IDCANCEL`
    !insertmacro GiveUp ${EXIT_BUSY}
  ${EndIf}
!macroend

; A stub runs for as long as its launcher does, and a running program cannot be opened to write.
!macro WaitForStub NAME
  ${DoWhile} ${FileExists} "$INSTDIR\${NAME}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${NAME}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    !insertmacro RetryOrGiveUp "$(LauncherRuns)"
  ${Loop}
!macroend

!macro WaitForLauncher
  !insertmacro WaitForStub "${EXE}"
  !insertmacro WaitForStub "${CLI}"
!macroend

; Under either name, as Windows' language may have changed since.
!macro RemoveShortcuts FOLDER
  Delete "${FOLDER}\${NAME_EN}.lnk"
  Delete "${FOLDER}\${NAME_RU}.lnk"
!macroend

!macro MakeShortcut FOLDER
  !insertmacro RemoveShortcuts "${FOLDER}"
  CreateShortcut "${FOLDER}\$(GameName).lnk" "$INSTDIR\${EXE}" "" "$INSTDIR\icon.ico"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "$(OldWindows)" /SD IDOK
    !insertmacro GiveUp ${EXIT_USAGE}
  ${EndIf}
FunctionEnd

Function MakeDesktopShortcut
  !insertmacro MakeShortcut "$DESKTOP"
FunctionEnd

Function WriteAppsEntry
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayName "$(GameName)"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayIcon "$INSTDIR\icon.ico"
  WriteRegStr HKCU "${APPS_ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${APPS_ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${APPS_ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoRepair 1
  SetDetailsPrint none ; GetSize would report, in English
  ${GetSize} "$INSTDIR\versions" /S=0K $0 $1 $2
  SetDetailsPrint both
  WriteRegDWORD HKCU "${APPS_ENTRY}" EstimatedSize $0
FunctionEnd

Section
  ${If} ${FileExists} "$INSTDIR\versions"
  ${AndIfNot} ${FileExists} "$INSTDIR\${EXE}"
    MessageBox MB_ICONSTOP "$(ForeignFolder)" /SD IDOK
    !insertmacro GiveUp ${EXIT_USAGE}
  ${EndIf}
  !insertmacro WaitForLauncher

  ; The stub first, as it marks the folder as ours. It starts the highest version, so those that
  ; self-update added must go.
  SetOutPath "$INSTDIR"
  File "${FILES}/${EXE}"
  RMDir /r "$INSTDIR\versions"
  File /r "${FILES}/*"

  WriteUninstaller "$INSTDIR\uninstall.exe"
  Call WriteAppsEntry
  !insertmacro MakeShortcut "$SMPROGRAMS"
  ${If} ${Silent}
    Call MakeDesktopShortcut
  ${EndIf}
SectionEnd

; The launcher removes the game itself, as only it knows which files are the player's.
Function un.RemoveGame
  ${Do}
    nsExec::Exec '"$INSTDIR\${CLI}" uninstall'
    Pop $0
    ${IfThen} $0 != ${EXIT_BUSY} ${|} ${Break} ${|}
    !insertmacro RetryOrGiveUp "$(GameRuns)"
  ${Loop}
  ${If} $0 != 0
    MessageBox MB_ICONEXCLAMATION "$(GameStays)" /SD IDOK
  ${EndIf}
  nsExec::Exec '"$INSTDIR\${CLI}" logout'
  Pop $0
FunctionEnd

Section Uninstall
  !insertmacro WaitForLauncher
  Call un.RemoveGame

  ; Never the folder whole: the game, with its saves, may be inside.
  RMDir /r "$INSTDIR\versions"
  Delete "$INSTDIR\${EXE}"
  Delete "$INSTDIR\${CLI}"
  Delete "$INSTDIR\icon.ico"
  Delete "$INSTDIR\uninstall.exe"
  SetOutPath "$TEMP"
  RMDir "$INSTDIR"

  !insertmacro RemoveShortcuts "$SMPROGRAMS"
  !insertmacro RemoveShortcuts "$DESKTOP"
  DeleteRegKey HKCU "${APPS_ENTRY}"
SectionEnd
