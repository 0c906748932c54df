/* What the host and the patches of kernels/patches.cuh share, for one counted launch. */
#ifndef PERFMODEL_KERNELS_PATCHES_LAYOUT_H
#define PERFMODEL_KERNELS_PATCHES_LAYOUT_H

typedef unsigned long long TallyWord;

/* A chunk is a bitmap of the sectors that one launch has read, or written, in a range of memory. */
enum { SECTOR_BYTES = 32, CHUNK_SECTORS = 2048, INSTRUCTION_BYTES = 16 };
/* Each count is kept so many times over, so that multiprocessors seldom wait for each other. */
enum { TALLY_STRIPES = 16 };
/* A chunk's key has a launch's number in this many bits. */
enum { TALLY_NUMBER_BITS = 16 };

/* A graph's nodes are all given one address: that of an empty tally, after which are so many, each
 * in the place of its grid's number. */
enum { NODE_TALLIES = 4096 };

/* The words of a stripe. */
enum {
    TALLY_TOUCHED,   /* sectors, each once if it was read and once if it was written */
    TALLY_REQUESTED, /* sectors, each once for every request of a warp */
    TALLY_LOADED,    /* bytes */
    TALLY_STORED,    /* bytes */
    TALLY_LOST,      /* sectors for which there was no chunk */
    TALLY_EXITS,     /* threads */
    TALLY_VISITS     /* from here on, the threads that reported from each instruction */
};

typedef struct {
    TallyWord *keys;       /* of the chunks: a hash table with linear probing, in which 0 is free */
    unsigned *chunks;      /* their bits */
    TallyWord chunk_count; /* a power of two */
    TallyWord number;      /* from 1, among the launches that share the table */
    TallyWord code, instructions; /* the kernel's first address, and its length */
    TallyWord *stripes;
    TallyWord stripe_words;
    TallyWord grid; /* of a graph's node */
} LaunchTally;

#endif
