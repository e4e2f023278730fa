#include "sources.h"

#include <libgen.h>
#include <limits.h>
#include <unistd.h>

#include "program.h"
#include "test.h"

/* The build's -I options. It picks device.h, grid_sync.h and cluster.h by the back end, and
 * writes policy_list.h, so those are not found. */
static const char *const search_path[] = {"kernels/include",
                                          "backends/include",
                                          "bench_utils/include",
                                          "kernels",
                                          "backends",
                                          "bench_utils",
                                          "tool",
                                          "."};

static const char *find_in(wg_pool *pool, const char *folder, const char *name)
{
    char root[PATH_MAX];
    char real[PATH_MAX];
    if (!realpath(wg_print(pool, "%s/%s", folder, name), real) || !realpath(".", root))
        return NULL;
    const bool is_inside = strncmp(real, root, strlen(root)) == 0;
    return wg_print(pool, "%s", is_inside ? real + strlen(root) + 1 : real);
}

static const char *resolve(wg_pool *pool, const char *user, char bracket, const char *name)
{
    const char *found =
        bracket == '"' ? find_in(pool, dirname(wg_print(pool, "%s", user)), name) : NULL;
    /* A back end's own files also search its folder. */
    char backend[64];
    if (!found && sscanf(user, "backends/%63[a-z]", backend) == 1 && strcmp(name, "device.h") != 0)
        found = find_in(pool, wg_print(pool, "backends/%s", backend), name);
    for (size_t i = 0; !found && i < WG_LENGTH(search_path); ++i)
        found = find_in(pool, search_path[i], name);
    return found ? found : wg_print(pool, bracket == '<' ? "<%s>" : "%s", name);
}

static void add_includes(source_tree *tree, const char *path)
{
    for (char *text = wg_print(&tree->pool, "%s", read_text(path)); text;) {
        char bracket[2];
        char name[256];
        if (sscanf(strsep(&text, "\n"), " # include %1[\"<]%255[^\">]", bracket, name) == 2)
            WG_PUSH(&tree->pool, tree->uses, tree->use_count,
                    (use){path, resolve(&tree->pool, path, bracket[0], name), NULL});
    }
}

/* Inline functions and templates are weak symbols, which each user defines for itself. */
static void add_symbols(source_tree *tree, const char *folders)
{
    const outcome joined =
        run("export LC_ALL=C; for f in $(find %s -type f); do [ ! -e obj/$f.o ] || echo obj/$f.o; "
            "done | xargs nm -APg | sed 's|^obj/||; s|\\.o: | |' | sort -k2,2 >symbols && "
            "awk '$3 == \"U\"' symbols >needed && awk '$3 ~ /^[TDBR]$/' symbols >defined && "
            "join -j2 -o 1.1,2.1,0 needed defined",
            folders);
    require(joined.status == 0, "%s", joined.err);
    for (char *text = wg_print(&tree->pool, "%s", joined.out); text && *text;) {
        use link = {.user = strsep(&text, " ")};
        link.used = strsep(&text, " ");
        link.symbol = strsep(&text, "\n");
        WG_PUSH(&tree->pool, tree->uses, tree->use_count, link);
    }
}

source_tree read_source_tree(const char *folders)
{
    source_tree tree = {0};
    const char *paths =
        run("find %s -type f | grep -E '\\.(c|h|cu|cuh|cpp|hip)$' | sort", folders).out;
    for (char *rest = wg_print(&tree.pool, "%s", paths); rest && *rest;) {
        WG_PUSH(&tree.pool, tree.files, tree.file_count, strsep(&rest, "\n"));
        add_includes(&tree, tree.files[tree.file_count - 1]);
    }
    add_symbols(&tree, folders);
    return tree;
}
