/* The sample sort's data.
 *
 * A split sorts each tile of a node by bucket, and leaves the tile where it is. A bucket is thus a
 * run in every tile, which the next step gathers. That needs no histogram ahead, and no block waits
 * for another. The whole input is the root node, and its buckets may be nodes of a second split. */
#ifndef WG_SORT_SAMPLE_LAYOUT_CUH
#define WG_SORT_SAMPLE_LAYOUT_CUH

#include "sort/job.cuh"
#include "sort/rows.cuh"
#include "sort/sample/linear_map.cuh"

namespace wg
{

/* Positions have 32 bits, with room to round them up. */
constexpr uint64_t MAX_SAMPLE_SORT_KEYS = uint64_t{3} << 30;
constexpr uint32_t MAX_BUCKETS = 512;
constexpr uint32_t MAX_TILE_KEYS = 32 * MAX_BLOCK_THREADS;

/* What fits 64 registers. */
template <class Bits, bool IS_STABLE>
constexpr uint32_t SAMPLE_ITEMS = sizeof(Bits) == 4 && !IS_STABLE ? 32 : 16;

enum class split_kind : uint32_t {
    linear, /* by a linear map */
    tree,   /* by splitters; a key that equals one goes to a twin bucket, which needs no sorting */
};

template <class Bits>
struct node {
    uint32_t first; /* position */
    uint32_t count;
    uint32_t table; /* where its part of the table starts */
    uint32_t tiles;
    uint32_t first_bucket;
    uint32_t buckets;
    split_kind kind;
    linear_map<Bits> map;
};

/* The work of one block of the last step. It is a range of a twin of the first split if `tiles` is
 * 0. */
template <class Bits>
struct bucket {
    Bits low;
    Bits high;      /* and the code of its twin */
    uint32_t first; /* position of the node, or of the range */
    uint32_t count; /* of the range */
    uint32_t table; /* where its row starts */
    uint32_t tiles;
    /* A frequent key is the splitter of several buckets. Only the first has any keys, and all share
     * the work on its twin. */
    uint32_t share;
    uint32_t shares;
};

/* The work of one block of the second split. */
struct tile_task {
    uint32_t node; /* twice the root's bucket, plus 1 for its twin */
    uint32_t tile;
    uint32_t first; /* position */
    uint32_t count;
    uint32_t source_tile; /* it starts in this tile's run */
    uint32_t skip;        /* after so many keys of it */
};

/* Keys alone travel as codes, and a twin's are counted but not moved. A stable sort moves the keys
 * as they are, since a code loses the sign of a zero. */
template <class Bits>
struct split {
    sort_arrays<Bits> tiles;
    uint32_t tile_keys;
    uint32_t max_buckets; /* of a node */
    uint32_t bucket_keys; /* on average */
    uint32_t bucket_room; /* a linear map must not put more into one */
    node<Bits> *nodes;
    Bits *splitters;
    bucket<Bits> *buckets;
    /* For each node, a row for each bucket and one more, with a word for each tile: the tile's keys
     * in earlier buckets in its low half, and those in their twins in its high half. */
    uint32_t *table;
};

/* Shared memory starts with this. */
struct alignas(16) sample_header {
    pack<uint64_t, 2> of_waves[MAX_BLOCK_WAVES];
    uint32_t wave_totals[MAX_BLOCK_WAVES + 1];
    uint32_t fullest; /* bin or bucket */
    uint32_t run_heads[(MAX_TILE_KEYS + MAX_PADDING) / 32];
};

/* The rest of it: counters, then the staged items, then their slots. */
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
