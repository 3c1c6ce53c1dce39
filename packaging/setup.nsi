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
  ; An upgrade: the old version removes its own files, so that none is left to be loaded.
  ${If} ${FileExists} "$INSTDIR\uninstall-dam-workbench.exe"
    ExecWait '"$INSTDIR\uninstall-dam-workbench.exe" /S /UPGRADE _?=$INSTDIR'
  ${EndIf}

  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\uninstall-dam-workbench.exe"
  File /r "${PROGRAM}\*"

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
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall-dam-workbench.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString \
    '"$INSTDIR\uninstall-dam-workbench.exe" /S'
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
  Delete "$INSTDIR\uninstall-dam-workbench.exe"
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
