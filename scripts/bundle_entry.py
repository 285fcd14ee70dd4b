"""What the bundle's programs run."""

import multiprocessing

if __name__ == "__main__":
    # A comparison's workers are this same program, started again.
    multiprocessing.freeze_support()

    from imbalance_gui.cli import main

    raise SystemExit(main())
