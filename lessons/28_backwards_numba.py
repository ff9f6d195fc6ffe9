# Lesson: Backwards, in Numba
# Look: The last block runs first, and the
#   prices come out the same: no block
#   needs what another wrote.
# Try: Change 90 to 80, and play it.
# Order: reverse
import numpy as np
from numba import cuda


@cuda.jit
def discount(price, sale):
    i = (cuda.blockIdx.x * cuda.blockDim.x
         + cuda.threadIdx.x)
    if i < len(price):
        sale[i] = price[i] * 90 // 100


price = cuda.to_device(
    np.array([1200, 3000, 800, 2500, 990]))
sale = cuda.device_array_like(price)

threads = 2
blocks = ((len(price) + threads - 1)
          // threads)
discount[blocks, threads](price, sale)
print(sale.copy_to_host().tolist())
