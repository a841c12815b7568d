"""What the benchmarks share: processes, and made-up homes and libraries."""
