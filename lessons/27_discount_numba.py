# Lesson: The shop's discount, in Numba
# Look: The first lesson again, in Python.
#   Three blocks of two make six threads
#   for five prices. The guard stops one.
# Try: Change 90 to 80 for 20% off.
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
