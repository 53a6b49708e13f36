from nerblend.cli.main import main

main()
