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
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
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
    Call SetAside
    SetOutPath "$INSTDIR"
    ; First, since it marks the folder as ours even if the rest never comes.
    File "${BUNDLE}/histools.ico"
    SetOutPath "$INSTDIR\python"
    File /r "${BUNDLE}/python/*"
    SetOutPath "$INSTDIR"
    File "${BUNDLE}/*.exe" "${BUNDLE}/Licences.txt"
    WriteUninstaller "$INSTDIR\uninstall.exe"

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

; After a full disk, say, the earlier histools works as it did.
Function .onInstFailed
    ${If} $IsAside == yes
        SetOutPath "$PROFILE"
        RMDir /r "$INSTDIR\python"
        Rename "${ASIDE}" "$INSTDIR\python"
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

; It names what it deletes, so that whatever the user has put in the folder stays.
Section Uninstall
    Call un.SetAside
    RMDir /r "${ASIDE}"
    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${APPS_KEY}"
    Delete "$INSTDIR\histools.exe"
    Delete "$INSTDIR\histools-cli.exe"
    Delete "$INSTDIR\Licences.txt"
    Delete "$INSTDIR\uninstall.exe"
    Delete "$INSTDIR\histools.ico"
    SetOutPath "$PROFILE"
    RMDir "$INSTDIR"
SectionEnd
