; The per-user Setup.exe that `outrider-publish bundle` makes. That command writes defines.nsh:
;
;   ID, NAME_EN, NAME_RU, VERSION   the game's
;   FILES, EXE                      the player's folder, and the stub in it
;   ICON, OUT
;   TARGET                          amd64-unicode, or x86-unicode where NSIS has no other stubs
;   SIGN, PLUGINS                   optional: a program that signs the file it is given, and a
;                                   folder with signed copies of the plug-ins that are called here
;
; Write paths with backslashes: makensis on Windows takes no others.
;
; /S installs or uninstalls silently, and /D=FOLDER chooses the folder. Exit codes are Outrider's.

!include "defines.nsh"
!define /ifndef TARGET x86-unicode

Target ${TARGET}
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
AllowSkipFiles off ; a silent install would pass over a file that it cannot write

!ifdef PLUGINS
  !addplugindir /${TARGET} "${PLUGINS}"
!endif
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh
!include WinVer.nsh
!include x64.nsh

!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Outrider.${ID}"
!define CLI "outrider-cli.exe"
!define EXIT_OTHER 1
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

; What Explorer shows. The launcher's version is any text, so the number that Windows wants is 0.
!macro Describe LANGUAGE NAME
  VIAddVersionKey /LANG=${LANGUAGE} FileDescription "${NAME}"
  VIAddVersionKey /LANG=${LANGUAGE} ProductName "${NAME}"
  VIAddVersionKey /LANG=${LANGUAGE} FileVersion "${VERSION}"
  VIAddVersionKey /LANG=${LANGUAGE} ProductVersion "${VERSION}"
  VIAddVersionKey /LANG=${LANGUAGE} LegalCopyright ""
!macroend
VIProductVersion 0.0.0.0
!insertmacro Describe ${LANG_ENGLISH} "${NAME_EN}"
!insertmacro Describe ${LANG_RUSSIAN} "${NAME_RU}"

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
  StrCpy $1 0
  ${DoWhile} ${FileExists} "$INSTDIR\${NAME}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${NAME}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ; A background update that was just stopped needs a moment to end.
    Sleep 250
    IntOp $1 $1 + 1
    ${If} $1 >= 6
      !insertmacro RetryOrGiveUp "$(LauncherRuns)"
    ${EndIf}
  ${Loop}
!macroend

!macro WaitForLauncher
  ; A background update has no window for the player to close.
  ${If} ${FileExists} "$INSTDIR\${CLI}"
    nsExec::Exec '"$INSTDIR\${CLI}" background --stop'
    Pop $0
  ${EndIf}
  !insertmacro WaitForStub "${EXE}"
  !insertmacro WaitForStub "${CLI}"
!macroend

; In one step, so that the stub never meets half a version. Windows refuses while a file is in use.
!macro RemoveVersions
  RMDir /r "$INSTDIR\versions-removed"
  StrCpy $0 0
  ${DoWhile} ${FileExists} "$INSTDIR\versions"
    ClearErrors
    Rename "$INSTDIR\versions" "$INSTDIR\versions-removed"
    ${IfNotThen} ${Errors} ${|} ${Break} ${|}
    ; An antivirus may still be reading a program that has just ended.
    Sleep 250
    IntOp $0 $0 + 1
    ${If} $0 >= 20
      !insertmacro RetryOrGiveUp "$(FolderInUse)"
    ${EndIf}
  ${Loop}
  RMDir /r "$INSTDIR\versions-removed"
!macroend

; Under either name, as Windows' language may have changed since.
!macro RemoveShortcuts FOLDER
  Delete "${FOLDER}\${NAME_EN}.lnk"
  Delete "${FOLDER}\${NAME_RU}.lnk"
!macroend

!macro MakeShortcut FOLDER
  !insertmacro RemoveShortcuts "${FOLDER}"
  CreateShortcut "${FOLDER}\$(GameName).lnk" "$INSTDIR\${EXE}" "" "$INSTDIR\icon.ico"
  StrCpy $R0 "${FOLDER}\$(GameName).lnk"
  Call JoinShortcutToWindow
!macroend

; Gives the shortcut $R0 the id that the window takes, so that the two share a taskbar button.
Function JoinShortcutToWindow
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
  ${IfThen} $0 P= 0 ${|} Return ${|}
  ${IPersistFile::Load} $0 '(R0, 2).r2' ; STGM_READWRITE
  ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}", .r1)'
  ${If} $2 = 0
  ${AndIf} $1 P<> 0
    System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID})p.r2'
    System::Call '*(&w${NSIS_MAX_STRLEN} "Outrider.${EXE}")p.r3'
    System::Call '*${SYSSTRUCT_PROPVARIANT}(${VT_LPWSTR},, p r3)p.r4'
    ${IPropertyStore::SetValue} $1 '(r2, r4)'
    ${IPropertyStore::Commit} $1 ""
    ${IPersistFile::Save} $0 '(R0, 1)'
    System::Free $2
    System::Free $3
    System::Free $4
  ${EndIf}
  !insertmacro ComHlpr_SafeRelease $1
  !insertmacro ComHlpr_SafeRelease $0
FunctionEnd

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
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
  ; Without _?= an uninstaller hands over to a copy of itself, and exits 0 at once.
  WriteRegStr HKCU "${APPS_ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoRepair 1
  SetDetailsPrint none ; GetSize would report, in English
  ${GetSize} "$INSTDIR\versions" /S=0K $0 $1 $2
  SetDetailsPrint both
  WriteRegDWORD HKCU "${APPS_ENTRY}" EstimatedSize $0
FunctionEnd

Section
  ; The Apps entry still knows our folder when an antivirus has taken the stub.
  ReadRegStr $0 HKCU "${APPS_ENTRY}" InstallLocation
  ${If} $0 != $INSTDIR
  ${AndIf} ${FileExists} "$INSTDIR\versions"
  ${AndIfNot} ${FileExists} "$INSTDIR\${EXE}"
    MessageBox MB_ICONSTOP "$(ForeignFolder)" /SD IDOK
    !insertmacro GiveUp ${EXIT_USAGE}
  ${EndIf}
  !insertmacro WaitForLauncher

  ; The stub first, as it marks the folder as ours. It starts the highest version, so those that
  ; self-update added must go.
  SetOutPath "$INSTDIR"
  File "${FILES}\${EXE}"
  !insertmacro RemoveVersions
  File /r "${FILES}\*"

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
    SetErrorLevel ${EXIT_OTHER}
  ${EndIf}
  ; Also when the game has stayed, as its launcher goes.
  nsExec::Exec '"$INSTDIR\${CLI}" settings background-updates --unset'
  Pop $0
  nsExec::Exec '"$INSTDIR\${CLI}" logout'
  Pop $0
FunctionEnd

; A running program cannot be deleted. So an uninstaller that ran in its own folder starts a copy
; of itself with /LEFTOVER, which waits for it to end and does only this.
Function un.RemoveUninstaller
  SetOutPath "$TEMP"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
FunctionEnd

Function un.onInit
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 /LEFTOVER $1
  ${IfThen} ${Errors} ${|} Return ${|}
  ${For} $0 1 100
    ; A script may be installing the launcher again already.
    ${IfThen} ${FileExists} "$INSTDIR\${EXE}" ${|} ${Break} ${|}
    Call un.RemoveUninstaller
    ${IfNotThen} ${FileExists} "$INSTDIR\uninstall.exe" ${|} ${Break} ${|}
    Sleep 100
  ${Next}
  !insertmacro GiveUp 0
FunctionEnd

Section Uninstall
  !insertmacro WaitForLauncher
  Call un.RemoveGame

  ; Never the folder whole: the game, with its saves, may be inside.
  !insertmacro RemoveVersions
  Delete "$INSTDIR\${EXE}"
  Delete "$INSTDIR\${CLI}"
  Delete "$INSTDIR\icon.ico"
  Call un.RemoveUninstaller

  !insertmacro RemoveShortcuts "$SMPROGRAMS"
  !insertmacro RemoveShortcuts "$DESKTOP"
  DeleteRegKey HKCU "${APPS_ENTRY}"
  ${If} ${FileExists} "$INSTDIR\uninstall.exe"
    Exec '"$INSTDIR\uninstall.exe" /S /LEFTOVER'
  ${EndIf}
SectionEnd
