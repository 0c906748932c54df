#include "capture/sanitizer/flow.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* The bounds hold after any number of rounds, but around a loop they may never stop rising. */
enum { MOST_ROUNDS = 64 };

/* An edge has two ends, numbered 2 x its index where it leaves, and one more where it arrives. */
#define NO_END SIZE_MAX

typedef struct {
    size_t first; /* of its ends */
    /* For the search for bridges. */
    size_t order, low, cursor, entry;
    double surplus; /* what the known edges bring to the node and to those found through it */
} FlowNode;

typedef struct {
    FlowEdge *edges;
    FlowNode *nodes;
    size_t *next; /* for each end, the next of its node */
    size_t node_count;
    bool changed, contradicted;
} FlowNetwork;

static size_t node_at(const FlowNetwork *network, size_t end) {
    return end % 2 ? network->edges[end / 2].to : network->edges[end / 2].from;
}

static void narrow(FlowNetwork *network, FlowEdge *edge, double least, double most) {
    network->changed |= least > edge->least || most < edge->most;
    edge->least = fmax(edge->least, least);
    edge->most = fmin(edge->most, most);
    network->contradicted |= edge->least > edge->most;
}

/* Tarjan's search among the unknown edges. One that is a bridge carries the whole surplus of the
 * part behind it. */
static void settle_bridges(FlowNetwork *network, size_t root, size_t *order) {
    FlowNode *node = &network->nodes[root];
    node->order = node->low = ++*order;
    while (node->cursor != NO_END || node->entry != NO_END) {
        size_t end = node->cursor;
        if (end == NO_END) {
            FlowNode *parent = &network->nodes[node_at(network, node->entry ^ 1)];
            double flow = node->entry % 2 ? -node->surplus : node->surplus;
            if (node->low > parent->order)
                narrow(network, &network->edges[node->entry / 2], flow, flow);
            parent->low = node->low < parent->low ? node->low : parent->low;
            parent->surplus += node->surplus;
            node = parent;
            continue;
        }
        node->cursor = network->next[end];
        const FlowEdge *edge = &network->edges[end / 2];
        FlowNode *other = &network->nodes[node_at(network, end ^ 1)];
        if (edge->least == edge->most) {
            node->surplus += end % 2 ? edge->least : -edge->least;
        } else if (other->order == 0) {
            other->order = other->low = ++*order;
            other->entry = end ^ 1;
            node = other;
        } else if (end != node->entry && other->order < node->low) {
            node->low = other->order;
        }
    }
}

/* An edge carries what the node's other side does, less the other edges of its own side. */
static void balance(FlowNetwork *network, const FlowNode *node) {
    double least[2] = {0}, finite[2] = {0}, unbounded[2] = {0};
    for (size_t end = node->first; end != NO_END; end = network->next[end]) {
        const FlowEdge *edge = &network->edges[end / 2];
        least[end % 2] += edge->least;
        finite[end % 2] += isinf(edge->most) ? 0 : edge->most;
        unbounded[end % 2] += isinf(edge->most) != 0;
    }
    for (size_t end = node->first; end != NO_END; end = network->next[end]) {
        FlowEdge *edge = &network->edges[end / 2];
        size_t own = end % 2, far = 1 - own;
        bool open = isinf(edge->most);
        double others = unbounded[own] > open ? INFINITY : finite[own] - (open ? 0 : edge->most);
        if (edge->from != edge->to)
            narrow(network, edge, least[far] - others,
                   unbounded[far] > 0 ? INFINITY : finite[far] - (least[own] - edge->least));
    }
}

static void narrow_all(FlowNetwork *network) {
    size_t order = 0, count = network->node_count;
    for (size_t i = 0; i < count; i++) {
        size_t first = network->nodes[i].first;
        network->nodes[i] = (FlowNode){.first = first, .cursor = first, .entry = NO_END};
    }
    for (size_t i = 0; i < count; i++)
        if (network->nodes[i].order == 0)
            settle_bridges(network, i, &order);
    for (size_t i = 0; i < 2 * count; i++)
        balance(network, &network->nodes[i < count ? i : 2 * count - 1 - i]);
}

bool flow_narrow(FlowEdge *edges, size_t edge_count, size_t node_count) {
    FlowNode *nodes = calloc(node_count, sizeof *nodes);
    size_t *next = calloc(2 * edge_count, sizeof *next);
    FlowNetwork network = {edges, nodes, next, node_count, .changed = true};
    bool whole = nodes && next;
    for (size_t i = 0; whole && i < node_count; i++)
        network.nodes[i].first = NO_END;
    for (size_t end = 0; whole && end < 2 * edge_count; end++) {
        FlowNode *node = &network.nodes[node_at(&network, end)];
        network.next[end] = node->first;
        node->first = end;
        network.contradicted |= edges[end / 2].least > edges[end / 2].most;
    }
    for (int round = 0; whole && round < MOST_ROUNDS && network.changed && !network.contradicted;
         round++) {
        network.changed = false;
        narrow_all(&network);
    }
    free(nodes);
    free(next);
    return whole && !network.contradicted;
}
