; The installer: for one user, with no administrator. `build` defines the names in capitals.
; It writes to its own folder, the Start menu and the list of installed apps, and nowhere else.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
; zlib would pass 100 MB. A solid archive or a larger dictionary takes much longer to pack.
SetCompressor lzma
SetCompressorDictSize 1
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include running.nsh

!define APPS_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\histools"
!define SHORTCUT "$SMPROGRAMS\histools.lnk"
!define STORE "$LOCALAPPDATA\histools"

Var IsUnpacking

Name "histools"
Caption "histools ${VERSION} Setup"
BrandingText "histools ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\histools"
InstallDirRegKey HKCU "${APPS_KEY}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "histools"
VIAddVersionKey FileDescription "histools Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${BUNDLE}/histools.ico"
!define MUI_UNICON "${BUNDLE}/histools.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${BUNDLE}/side.bmp"
!define MUI_WELCOMEPAGE_TITLE "Install histools ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "histools is a study room for Seven-card Stud, Stud Hi/Lo and Razz.\
    $\n$\nIt is installed for you alone, and added to the Start menu.$\n$\n\
    If you have an earlier histools, it is replaced. Your hands and notes stay as they are."
!define MUI_FINISHPAGE_TITLE "histools is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu. It opens in your browser."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Open histools now"
!define MUI_FINISHPAGE_RUN_FUNCTION Open
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your hands and notes stay in ${STORE}."
!insertmacro MUI_PAGE_WELCOME
!define MUI_INSTFILESPAGE_ABORTHEADER_TEXT "histools was not installed"
!define MUI_INSTFILESPAGE_ABORTHEADER_SUBTEXT "Press Cancel to leave everything as it was. \
    If a file could not be written, make room on the disk and try again."
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!define MUI_INSTFILESPAGE_FINISHHEADER_TEXT "histools is removed"
!define MUI_INSTFILESPAGE_FINISHHEADER_SUBTEXT "Your hands and notes are still there, \
    should you install it again."
!define /redef MUI_INSTFILESPAGE_ABORTHEADER_TEXT "histools was not removed"
!define /redef MUI_INSTFILESPAGE_ABORTHEADER_SUBTEXT "Nothing was changed."
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!insertmacro SetAsideFunction ""
!insertmacro SetAsideFunction "un."

Function .onInit
    ${IfNot} ${AtLeastWin10}
        !insertmacro Refuse "histools needs Windows 10 or later."
    ${EndIf}
    !insertmacro RunAlone
    ; /D can name any folder, and an upgrade or uninstall deletes the python folder in it.
    ${If} $INSTDIR == "${STORE}"
    ${OrIf} ${FileExists} "$INSTDIR\batches\*"
        !insertmacro Refuse "$INSTDIR is where your hands are kept. Choose another folder."
    ${ElseIf} ${FileExists} "$INSTDIR\python\*"
    ${AndIfNot} ${FileExists} "$INSTDIR\histools.ico"
        !insertmacro Refuse "$INSTDIR holds another program. Choose another folder."
    ${EndIf}
FunctionEnd

Section
    ; The uninstaller is written last. Without it, an upgrade was cut off, by a power cut say.
    ${If} ${FileExists} "${ASIDE}\uninstall.exe"
    ${AndIfNot} ${FileExists} "$INSTDIR\uninstall.exe"
        Call PutBack
    ${EndIf}
    Call SetAside
    StrCpy $IsUnpacking yes
    SetOutPath "$INSTDIR"
    ; First, since it marks the folder as ours even if the rest never comes.
    File "${BUNDLE}/histools.ico"
    SetOutPath "$INSTDIR\python"
    File /r "${BUNDLE}/python/*"
    SetOutPath "$INSTDIR"
    File "${BUNDLE}/*.exe" "${BUNDLE}/Licences.txt"
    ClearErrors
    WriteUninstaller "$INSTDIR\uninstall.exe"
    ${If} ${Errors}
        Abort "The uninstaller could not be written."
    ${EndIf}

    ; The folder that the app starts in. A browser inherits it, and would keep it from being removed.
    SetOutPath "$PROFILE"
    CreateDirectory "$SMPROGRAMS"
    CreateShortcut "${SHORTCUT}" "$INSTDIR\histools.exe" "" "$INSTDIR\histools.ico" 0 \
        SW_SHOWNORMAL "" "Study your stud hands"
    WriteRegStr HKCU "${APPS_KEY}" DisplayName "histools"
    WriteRegStr HKCU "${APPS_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${APPS_KEY}" DisplayIcon "$INSTDIR\histools.ico"
    WriteRegStr HKCU "${APPS_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${APPS_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${APPS_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${APPS_KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${APPS_KEY}" NoModify 1
    WriteRegDWORD HKCU "${APPS_KEY}" NoRepair 1
    RMDir /r "${ASIDE}"
SectionEnd

Function .onInstFailed
    ${If} $IsUnpacking == yes
        Call PutBack
    ${EndIf}
FunctionEnd

Function Open
    Exec '"$INSTDIR\histools.exe"'
FunctionEnd

Function un.onInit
    !insertmacro RunAlone
    ${IfNot} ${FileExists} "$INSTDIR\histools.ico"
        !insertmacro Refuse "histools is not installed in $INSTDIR."
    ${EndIf}
FunctionEnd

Section Uninstall
    Call un.SetAside
    RMDir /r "${ASIDE}"
    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${APPS_KEY}"
    !insertmacro DeleteFiles
    Delete "$INSTDIR\histools.ico"
    SetOutPath "$PROFILE"
    RMDir "$INSTDIR"
SectionEnd
