from fstpattern.cli.main import main

main()
