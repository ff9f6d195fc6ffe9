from gridlens.command import main

main()
