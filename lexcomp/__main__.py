from lexcomp.cli import main

main()
