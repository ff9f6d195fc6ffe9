// Lesson: Count the votes
// Look: Each of 22 votes names one of four
//   candidates. Threads that hold the same
//   name write to the same counter.
// Try: Make tally hold each candidate's
//   number of votes, with no race.
// Reference: solutions/35_votes.cu
#include <stdio.h>

__global__ void count(const int* vote,
    int* tally, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n) {
    tally[vote[i]] = 1;  // TODO
  }
}

int main() {
  const int n = 22;
  int *vote, *tally;
  cudaMallocManaged(&vote, n * sizeof(int));
  cudaMallocManaged(&tally,
                    4 * sizeof(int));
  for (int i = 0; i < n; i++)
    vote[i] = i * i % 13 % 4;
  for (int c = 0; c < 4; c++)
    tally[c] = 0;

  count<<<3, 8>>>(vote, tally, n);
  cudaDeviceSynchronize();

  for (int c = 0; c < 4; c++)
    printf("%d: %d votes\n", c, tally[c]);
  cudaFree(vote);
  cudaFree(tally);
}
