"""What the scenario tests, the demo and the benchmark use to drive the real programs."""

import os
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OUTRIDER_BUILD", CHECKOUT / "build")).resolve()
