from itogi.cli import main

main()
