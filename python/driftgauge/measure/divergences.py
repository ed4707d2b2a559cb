"""JSD and the chi-square test, from the bin counts that SQL made."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from driftgauge.engines import Engine, Frame
from driftgauge.kernels.divergences import chi_square, jensen_shannon


def measure_divergences(engine: Engine, comparisons: str) -> Frame:
    return engine.map_rows(
        f"select row_id, bins from {comparisons} as comparisons where psi is not null", _kernel
    )


def _kernel(rows: pa.Table) -> pa.Table:
    bins = pc.list_flatten(rows["bins"])
    sizes = pc.list_value_length(rows["bins"]).to_numpy()
    is_bin = np.arange(sizes.max()) < sizes[:, None]
    window, reference = np.zeros((2, *is_bin.shape))
    window[is_bin] = pc.struct_field(bins, "row_count").to_numpy()
    reference[is_bin] = pc.struct_field(bins, "reference_count").to_numpy()
    statistic, p_value = chi_square(window, reference)
    results = {
        "jsd": jensen_shannon(window, reference),
        "chi_square": statistic,
        "chi_square_p_value": p_value,
    }
    return pa.table(
        {"row_id": rows["row_id"]}
        | {name: pa.array(values, mask=np.isnan(values)) for name, values in results.items()}
    )
