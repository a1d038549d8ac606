from graphllada.cli.app import main

main()
