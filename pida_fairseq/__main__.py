from pida_fairseq.cli.main import main

raise SystemExit(main())
