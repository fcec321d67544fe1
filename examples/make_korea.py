"""Cut the example map out of the Earth mask: `python -m examples.make_korea`, at the root.

It needs the packages in `benchmarks/requirements.txt`.
"""

from pathlib import Path

import numpy as np

from benchmarks.maps import earth

FIRST_ROW, FIRST_COL, ROWS, COLS = 6612, 36700, 48, 76

if __name__ == "__main__":
    land = earth.load_earth()[FIRST_ROW:, FIRST_COL:][:ROWS, :COLS].astype(np.uint8)
    folder = Path(__file__).parent
    np.save(folder / "korea.npy", land)
    earth.write_geotiff(folder / "korea.tif", land, FIRST_ROW, FIRST_COL)
