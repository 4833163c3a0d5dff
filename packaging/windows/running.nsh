; Getting an installed histools out of the way, though it may be running, and putting it back.

!define ASIDE "$INSTDIR\histools-replaced"
!define QUERY_AND_TERMINATE 0x101001
!define ALREADY_EXISTS 183

Var MayClose

; With /S no box is shown, and the exit code is 2.
!macro Refuse reason
    MessageBox MB_OK|MB_ICONSTOP "${reason}" /SD IDOK
    SetErrorLevel 2
    Abort
!macroend

; A second double-click would otherwise set aside what the first is unpacking.
!macro RunAlone
    System::Call 'kernel32::CreateMutex(p 0, i 0, t "histools-setup") p ?e'
    Pop $0
    ${If} $0 = ${ALREADY_EXISTS}
        !insertmacro Refuse "histools is being installed or removed already."
    ${EndIf}
!macroend

!macro MoveFiles from to
    Rename "${from}\histools.exe" "${to}\histools.exe"
    Rename "${from}\histools-cli.exe" "${to}\histools-cli.exe"
    Rename "${from}\Licences.txt" "${to}\Licences.txt"
    Rename "${from}\uninstall.exe" "${to}\uninstall.exe"
!macroend

; It names what it deletes, so that whatever the user has put in the folder stays.
!macro DeleteFiles
    Delete "$INSTDIR\histools.exe"
    Delete "$INSTDIR\histools-cli.exe"
    Delete "$INSTDIR\Licences.txt"
    Delete "$INSTDIR\uninstall.exe"
!macroend

; Undoes an install that failed. An earlier histools then works as it did.
Function PutBack
    SetOutPath "$PROFILE"
    RMDir /r "$INSTDIR\python"
    !insertmacro DeleteFiles
    ${If} ${FileExists} "${ASIDE}\*"
        !insertmacro MoveFiles "${ASIDE}" "$INSTDIR"
        Rename "${ASIDE}" "$INSTDIR\python"
    ${Else}
        Delete "$INSTDIR\histools.ico"
        RMDir "$INSTDIR"
    ${EndIf}
FunctionEnd

; An uninstaller can call only functions whose names begin with "un.".
!macro SetAsideFunction un
    ; Ends the processes whose program lies in this install, and no other Python. The store is
    ; built to survive that at any moment.
    Function ${un}Close
        System::Alloc 65536
        Pop $0
        System::Call 'kernel32::K32EnumProcesses(p r0, i 65536, *i .r1)'
        IntOp $1 $1 - 4
        ${ForEach} $2 0 $1 + 4
            IntPtrOp $3 $0 + $2
            System::Call '*$3(i .r3)'
            System::Call 'kernel32::OpenProcess(i ${QUERY_AND_TERMINATE}, i 0, i r3) p .r3'
            ${If} $3 P= 0
                ${Continue}
            ${EndIf}
            StrCpy $4 ""
            System::Call 'kernel32::QueryFullProcessImageName(p r3, i 0, t .r4, *i ${NSIS_MAX_STRLEN})'
            ${If} $4 == "$INSTDIR\python\pythonw.exe"
            ${OrIf} $4 == "$INSTDIR\python\python.exe"
            ${OrIf} $4 == "$INSTDIR\histools.exe"
            ${OrIf} $4 == "$INSTDIR\histools-cli.exe"
                ${If} $MayClose != yes
                ${AndIf} ${Cmd} `MessageBox MB_OKCANCEL|MB_ICONQUESTION \
                    "histools is running, and will be closed. Your hands and notes are saved." \
                    /SD IDOK IDCANCEL`
                    Abort "Nothing was changed."
                ${EndIf}
                StrCpy $MayClose yes
                System::Call 'kernel32::TerminateProcess(p r3, i 1)'
                System::Call 'kernel32::WaitForSingleObject(p r3, i 10000)'
            ${EndIf}
            System::Call 'kernel32::CloseHandle(p r3)'
        ${Next}
        System::Free $0
        ${If} $MayClose == yes
            ; A process lets go of its files a moment after it has ended.
            Sleep 1000
        ${EndIf}
    FunctionEnd

    ; Windows renames no folder in which a file is open, so this takes all of it or nothing.
    Function ${un}SetAside
        SetOutPath "$PROFILE"
        StrCpy $9 0
        ${DoWhile} ${FileExists} "$INSTDIR\python\*"
            Call ${un}Close
            RMDir /r "${ASIDE}"
            ClearErrors
            Rename "$INSTDIR\python" "${ASIDE}"
            ${IfNot} ${Errors}
                !insertmacro MoveFiles "$INSTDIR" "${ASIDE}"
            ${ElseIf} $9 < 20
                ; A virus scanner may hold a file for a moment.
                IntOp $9 $9 + 1
                Sleep 500
            ${Else}
                !insertmacro Refuse "A program is using files in $INSTDIR, so nothing was changed. \
                    Quit histools or restart the computer, and try again."
            ${EndIf}
        ${Loop}
    FunctionEnd
!macroend
