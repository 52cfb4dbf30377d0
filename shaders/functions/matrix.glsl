// `outerProduct` and `transpose`. The parameters are a T and a LAST, and the result is a RESULT, with
// COLUMNS columns and ROWS rows.

#if COLUMNS == 4
#define EACH(column) column(0), column(1), column(2), column(3)
#elif COLUMNS == 3
#define EACH(column) column(0), column(1), column(2)
#else
#define EACH(column) column(0), column(1)
#endif

#if PARAMETERS == 2
#define SCALED(i) column * row[i]

RESULT glfit_outerProduct(T column, LAST row) {
    return RESULT(EACH(SCALED));
}
#else
#if ROWS == 4
#define ROW(i) m[0][i], m[1][i], m[2][i], m[3][i]
#elif ROWS == 3
#define ROW(i) m[0][i], m[1][i], m[2][i]
#else
#define ROW(i) m[0][i], m[1][i]
#endif

RESULT glfit_transpose(T m) {
    return RESULT(EACH(ROW));
}
#endif
