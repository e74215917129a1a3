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
AllowSkipFiles off ; a silent install would pass over a file that it cannot write

!include "defines.nsh"
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh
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
  File "${FILES}/${EXE}"
  !insertmacro RemoveVersions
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
  !insertmacro RemoveVersions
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
