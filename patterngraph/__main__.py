from patterngraph.cli.main import main

main()
