/* Finding a hash among sorted ones, by a table of where each run of their top bits begins. */
#ifndef BPARSE_HASH_INDEX_H
#define BPARSE_HASH_INDEX_H

#include "native.h"

typedef struct {
    const int64_t *keys;
    const int32_t *starts; /* by bucket */
    Size count, bucket_count;
} Index;

static inline Size bucket_of(int64_t key, Size bucket_count) {
    uint64_t top = ((uint64_t)key >> 32) ^ UINT64_C(0x80000000); /* in order, despite the sign */
    return (Size)(top * (uint64_t)bucket_count >> 32);
}

/* The place of the first key that is not below this one. */
static inline Size first_place(const Index *index, int64_t key) {
    size_t place = (uint32_t)index->starts[bucket_of(key, index->bucket_count)];
    while (place < (size_t)index->count && index->keys[place] < key) place++;
    return place < (size_t)index->count ? (Size)place : index->count;
}

/* Its place, or -1. */
static inline Size find_key(const Index *index, int64_t key) {
    Size place = first_place(index, key);
    return place < index->count && index->keys[place] == key ? place : -1;
}

#endif
