from metaphor_allennlp.commands.main import main

if __name__ == "__main__":
    main()
