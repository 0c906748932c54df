/* A plot's area as a grid of characters. Lines are Braille dots, two across and four down in each.
 */
#ifndef PERFMODEL_RENDER_TERMINAL_CANVAS_H
#define PERFMODEL_RENDER_TERMINAL_CANVAS_H

#include "render/chart/view.h"

enum { CANVAS_ROWS = 18, CANVAS_MAX_COLUMNS = 120 };

typedef struct {
    char glyph[5]; /* UTF-8; "" where nothing is drawn */
    Ink ink;
    unsigned dots;
    bool holds_line; /* which the next line adds to; anything else it replaces */
} Character;

/* Borrows the view. */
typedef struct {
    const View *view;
    int columns;
    Character cells[CANVAS_ROWS][CANVAS_MAX_COLUMNS];
} Canvas;

/* Draws the layers and the rules. */
void canvas_draw(Canvas *canvas, const View *view, int columns);
/* Writes a note's or a rule's text beside it. False if there is no room. */
bool canvas_write(Canvas *canvas, const Mark *mark);
/* The same for the name of a labelled layer, on a level line and beside anything else. */
bool canvas_name(Canvas *canvas, const Layer *layer);

int canvas_column(const Canvas *canvas, double x);
int canvas_row(const Canvas *canvas, double y);
/* Whether a line is dotted with its series' shape, to tell it from the others without colour. */
bool canvas_needs_shapes(const View *view, Ink ink);

#endif
