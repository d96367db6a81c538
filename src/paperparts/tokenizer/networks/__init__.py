"""The networks. All take and give RGB from -1 to 1, as (batch, 3, height, width)."""
