; The Windows setup file. build.py defines PROGRAM, REMOVAL, ICON, VERSION and SETUP.
Target amd64-unicode
!ifdef QUICK
  SetCompress off
!else
  SetCompressor /SOLID lzma
  ; Larger than dam-cli.exe, so that dam-gui.exe, nearly the same, takes no room.
  SetCompressorDictSize 32
!endif

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define NAME "Dam Workbench"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\DamWorkbench"
!define PROJECT_TYPE "DamWorkbench.Project"
!define UNINSTALLER "uninstall-dam-workbench.exe"
; Setup unpacks into NEW, then swaps that with the installed program, which goes to OLD.
; The swap is done once NEW is gone; until then it can be undone.
!define NEW "$INSTDIR\~dam-new"
!define OLD "$INSTDIR\~dam-old"

Name "${NAME}"
OutFile "${SETUP}"
BrandingText "${NAME} ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\dam-gui.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Running ${LANG_ENGLISH} "${NAME} is running. Close it, then try again."
LangString Running ${LANG_SIMPCHINESE} "${NAME} 正在运行。请先关闭，然后重试。"
LangString TooOld ${LANG_ENGLISH} "${NAME} needs 64-bit Windows 10 (version 1809) or newer."
LangString TooOld ${LANG_SIMPCHINESE} "${NAME} 需要 64 位 Windows 10（1809 版）或更高版本。"
LangString Held ${LANG_ENGLISH} "A file in $INSTDIR cannot be replaced. Restart the PC, then try again."
LangString Held ${LANG_SIMPCHINESE} "无法替换 $INSTDIR 中的文件。请重启电脑，然后重试。"
LangString Prompt ${LANG_ENGLISH} "${NAME} command line"
LangString Prompt ${LANG_SIMPCHINESE} "${NAME} 命令行"
LangString ProjectType ${LANG_ENGLISH} "${NAME} project"
LangString ProjectType ${LANG_SIMPCHINESE} "${NAME} 工程文件"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "${NAME}"
VIAddVersionKey /LANG=0 FileDescription "${NAME} setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

; A running program's file cannot be opened for writing.
!macro RequireClosed program
  ${Do}
    ${IfNot} ${FileExists} "$INSTDIR\${program}"
      ${Break}
    ${EndIf}
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Between these two, $R1 is the name of each entry in the folder.
!macro ForEachIn folder
  FindFirst $R0 $R1 "${folder}\*"
  ${DoWhile} $R1 != ""
    ${If} $R1 != "."
    ${AndIf} $R1 != ".."
!macroend
!macro EndForEach
    ${EndIf}
    FindNext $R0 $R1
  ${Loop}
  FindClose $R0
!macroend

; Tries for ten seconds, since antivirus holds new files. Sets the error flag if it fails.
!macro Move from to
  ${For} $0 1 40
    ClearErrors
    ${IfThen} ${FileExists} "${from}" ${|} Rename "${from}" "${to}" ${|}
    ${IfNotThen} ${Errors} ${|} ${Break} ${|}
    Sleep 250
    SetErrors
  ${Next}
!macroend

Function Swap
  CreateDirectory "${OLD}"
  !insertmacro ForEachIn "${NEW}"
    !insertmacro Move "$INSTDIR\$R1" "${OLD}\$R1"
    ${IfThen} ${Errors} ${|} ${Break} ${|}
    !insertmacro Move "${NEW}\$R1" "$INSTDIR\$R1"
    ${IfThen} ${Errors} ${|} ${Break} ${|}
  !insertmacro EndForEach
  RMDir "${NEW}"
FunctionEnd

; Puts back the user's own files, which are what is left in the folder $R2 of OLD.
Function ReturnLeftovers
  !insertmacro ForEachIn "${OLD}$R2"
    ${IfNot} ${FileExists} "$INSTDIR$R2\$R1"
      Rename "${OLD}$R2\$R1" "$INSTDIR$R2\$R1"
    ${ElseIf} ${FileExists} "${OLD}$R2\$R1\*.*"
      Push $R0
      Push $R2
      StrCpy $R2 "$R2\$R1"
      Call ReturnLeftovers
      Pop $R2
      Pop $R0
    ${Else}
      Delete "${OLD}$R2\$R1" ; the new program has this file, so it is the old one's
    ${EndIf}
  !insertmacro EndForEach
  RMDir "${OLD}$R2"
FunctionEnd

; Undoes an unfinished swap, or clears up after a finished one; also that of a killed setup.
Function Settle
  SetOutPath "$INSTDIR" ; the working folder cannot be removed
  ${If} ${FileExists} "${NEW}"
    !insertmacro ForEachIn "${OLD}"
      !insertmacro Move "$INSTDIR\$R1" "${NEW}\$R1"
      !insertmacro Move "${OLD}\$R1" "$INSTDIR\$R1"
    !insertmacro EndForEach
    RMDir "${OLD}"
    ${IfNotThen} ${FileExists} "${OLD}" ${|} RMDir /r "${NEW}" ${|}
  ${ElseIf} ${FileExists} "${OLD}"
    ; The old version removes its own files by name.
    ExecWait '"${OLD}\${UNINSTALLER}" /S /UPGRADE _?=${OLD}'
    StrCpy $R2 ""
    Call ReturnLeftovers
  ${EndIf}
FunctionEnd

Function Fail
  Call Settle
  MessageBox MB_OK|MB_ICONSTOP "$(Held)" /SD IDOK
  Abort
FunctionEnd

Function .onInstFailed
  Call Settle
  SetErrorLevel 2
FunctionEnd

Function .onInit
  ${IfNot} ${AtLeastBuild} 17763
    MessageBox MB_OK|MB_ICONSTOP "$(TooOld)" /SD IDOK
    SetErrorLevel 2
    Quit
  ${EndIf}
FunctionEnd

Section
  !insertmacro RequireClosed dam-gui.exe
  !insertmacro RequireClosed dam-cli.exe
  Call Settle
  ${If} ${FileExists} "${OLD}"
  ${OrIf} ${FileExists} "${NEW}"
    Call Fail
  ${EndIf}

  SetOutPath "${NEW}"
  ClearErrors
  WriteUninstaller "${NEW}\${UNINSTALLER}"
  File /r "${PROGRAM}\*"
  ${IfThen} ${Errors} ${|} Call Fail ${|}
  SetOutPath "$INSTDIR"
  Call Swap
  ${IfThen} ${FileExists} "${NEW}" ${|} Call Fail ${|}
  Call Settle

  SetOutPath "$DOCUMENTS" ; where the shortcuts start
  CreateDirectory "$SMPROGRAMS\${NAME}"
  CreateShortcut "$SMPROGRAMS\${NAME}\${NAME}.lnk" "$INSTDIR\dam-gui.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}\$(Prompt).lnk" "$SYSDIR\cmd.exe" \
    '/k set "PATH=$INSTDIR;%PATH%"' "$INSTDIR\dam-cli.exe"

  WriteRegStr HKCU "Software\Classes\.damproj" "" "${PROJECT_TYPE}"
  WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}" "" "$(ProjectType)"
  WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\DefaultIcon" "" "$INSTDIR\dam-gui.exe,0"
  WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\shell\open\command" "" \
    '"$INSTDIR\dam-gui.exe" "%1"'
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\dam-gui.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString \
    '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

; Projects, the example, the settings and the log stay.
Section Uninstall
  !insertmacro RequireClosed dam-gui.exe
  !insertmacro RequireClosed dam-cli.exe
  !include "${REMOVAL}"
  RMDir /r "$LOCALAPPDATA\${NAME}\Cache"

  ; An upgrade keeps the shortcuts, which may be pinned.
  ClearErrors
  ${GetOptions} $CMDLINE "/UPGRADE" $0
  ${IfNot} ${Errors}
    Return
  ${EndIf}
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir /r "${NEW}"
  RMDir "$INSTDIR"

  ; A copy installed later in another folder owns the entries below.
  ReadRegStr $0 HKCU "${UNINSTALL_KEY}" InstallLocation
  ${If} $0 == $INSTDIR
    Delete "$SMPROGRAMS\${NAME}\${NAME}*.lnk"
    RMDir "$SMPROGRAMS\${NAME}"
    DeleteRegKey HKCU "Software\Classes\.damproj"
    DeleteRegKey HKCU "Software\Classes\${PROJECT_TYPE}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
  ${EndIf}
SectionEnd
