/* Bounds on the flow along each edge of a network in which every node passes on all that it gets.
 * From a few measured edges of a control-flow graph, that gives how often the others were taken
 * (Knuth and Stevenson, "Optimal measurement points for program frequency counts"). */
#ifndef PERFMODEL_CAPTURE_SANITIZER_FLOW_H
#define PERFMODEL_CAPTURE_SANITIZER_FLOW_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t from, to;
    double least, most; /* whole numbers; `most` may be infinite */
} FlowEdge;

/* Narrows the edges' bounds. False if they contradict each other, or memory ran out. */
bool flow_narrow(FlowEdge *edges, size_t edge_count, size_t node_count);

#endif
