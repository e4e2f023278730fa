/* The sample sort's terms and data.
 *
 * A node is a range of keys that is to be split into buckets. The whole input is the root node,
 * and its buckets may be the nodes of a second split.
 *
 * A split sorts each tile of a node by bucket, and leaves the tile where it is. A bucket is thus
 * scattered: it has one run of keys in every tile, and the next step gathers those runs. This
 * needs no histogram beforehand, and no block waits for another.
 *
 * A splitter is a code that forms the upper border of a bucket. Keys that equal a splitter go to
 * an equality bucket, which follows that bucket and needs no sorting. So a frequent key cannot
 * make a bucket overflow. */
#ifndef WG_SORT_SAMPLE_LAYOUT_CUH
#define WG_SORT_SAMPLE_LAYOUT_CUH

#include "sort/params.cuh"
#include "sort/rows.cuh"
#include "sort/sample/linear_map.cuh"

namespace wg
{

/* Positions have 32 bits, and must not overflow when they are rounded up. */
constexpr uint64_t MAX_SAMPLE_SORT_KEYS = uint64_t{3} << 30;
constexpr uint32_t MAX_BUCKETS = 512;
constexpr uint32_t MAX_TILE_KEYS = 32 * MAX_BLOCK_THREADS;

/* Keys for each thread: as many as fit a budget of 64 registers. */
template <class Bits, bool IS_STABLE>
constexpr uint32_t SAMPLE_ITEMS = sizeof(Bits) == 4 && !IS_STABLE ? 32 : 16;

enum class split_kind : uint32_t {
    linear, /* into ranges of codes of equal width */
    tree,   /* by a search tree of splitters, with equality buckets */
};

template <class Bits>
struct node {
    uint32_t first; /* its position in the result */
    uint32_t count;
    uint32_t table; /* where its part of the table starts */
    uint32_t tiles;
    uint32_t first_bucket;
    uint32_t buckets;
    split_kind kind;
    linear_map<Bits> map;
};

/* The work of one block of finish_buckets: a bucket, and a share of its equality bucket.
 *
 * If `tiles` is 0, it is instead a contiguous range of an equality bucket of the first split,
 * which only has to be written out. */
template <class Bits>
struct bucket {
    Bits low;
    Bits high;      /* also the code of its equality bucket */
    uint32_t first; /* position of the node, or of the range */
    uint32_t count; /* of the range */
    uint32_t table; /* where its row starts */
    uint32_t tiles;
    /* A frequent key can be the splitter of several buckets. Only the first of them has keys of
     * its own, and all of them share the work of writing the equality bucket. This one is number
     * `share` of `shares`. */
    uint32_t share;
    uint32_t shares;
};

/* The work of one block of the second split: one tile of a node, which it gathers from the runs
 * that the first split left. */
struct tile_task {
    uint32_t node; /* twice the root's bucket, plus 1 for its equality bucket */
    uint32_t tile;
    uint32_t first; /* its position in the result */
    uint32_t count;
    uint32_t source_tile; /* its first key is in the run of this tile of the first split, */
    uint32_t skip;        /* after this many keys of that run */
};

/* One split. Without values, keys are stored as codes, and those of equality buckets are counted
 * but not moved. A stable sort moves all keys, and stores them unencoded, because a code loses
 * the sign of a zero. */
template <class Bits>
struct split {
    sort_arrays<Bits> tiles;
    uint32_t tile_keys;
    uint32_t max_buckets;     /* of a node */
    uint32_t bucket_keys;     /* on average */
    uint32_t max_bucket_keys; /* a linear map is rejected if it would exceed this */
    node<Bits> *nodes;
    Bits *splitters;
    bucket<Bits> *buckets;
    /* Locates the runs. Each node has a row for each bucket and one more, and a row has a word
     * for each tile. The low half of the word counts the tile's keys in earlier buckets, and the
     * high half counts those in earlier equality buckets. */
    uint32_t *table;
};

/* The most blocks of the kernel that samples the root. */
constexpr uint32_t MAX_ROOT_BLOCKS = 512;

/* What the kernels tell each other about the whole sort. */
struct sort_state {
    uint32_t is_presorted; /* The result is complete. */
    uint32_t is_misled;    /* A bucket is far too large, so the sort starts over. */
    uint64_t tasks_taken;  /* by the sort that starts over */
    uint64_t tasks_done;
    /* How many blocks have tried to copy the input as the result, and whether each has failed. */
    uint32_t copying_blocks;
    uint8_t descents[MAX_ROOT_BLOCKS];
};

/* Shared memory starts with this. */
struct alignas(16) sample_header {
    pack<uint64_t, 2> of_waves[MAX_BLOCK_WAVES];
    uint32_t wave_totals[MAX_BLOCK_WAVES + 1];
    uint32_t fullest; /* the count of the fullest bin or bucket */
    uint32_t vote;
    /* A bit for each slot at which a gathered run starts. */
    uint32_t run_heads[(MAX_TILE_KEYS + MAX_PADDING) / 32];
};

/* The layout of shared memory after the header: counters, then the staged items, then, for a
 * stable sort, the slot that each item came from. */
struct workspace {
    uint32_t counter_bytes;
    uint32_t staged_bytes;

    WG_DEVICE sample_header &header() const
    {
        return *block_shared<sample_header>();
    }

    WG_DEVICE uint32_t *counters() const
    {
        return reinterpret_cast<uint32_t *>(&header() + 1);
    }

    template <class T>
    WG_DEVICE T *staged() const
    {
        return reinterpret_cast<T *>(reinterpret_cast<char *>(counters()) + counter_bytes);
    }

    WG_DEVICE uint16_t *slots() const
    {
        return reinterpret_cast<uint16_t *>(staged<char>() + staged_bytes);
    }

    uint32_t bytes_before_slots() const
    {
        return uint32_t{sizeof(sample_header)} + counter_bytes + staged_bytes;
    }
};

} // namespace wg

#endif
