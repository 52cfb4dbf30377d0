// Matrices of doubles. A and B are the operands' types, and A has COLUMNS and ROWS. RESULT has PARTS columns or
// components. The file is compiled for one function at a time, which a macro such as FOR_inverse names.
//
// These are loops over single numbers, since each operation is a few hundred instructions wherever it is written. Mesa
// unrolls any loop whose counter itself indexes the whole of an array, so those here count from 1. A sum starts at -0,
// which leaves every number as it is, both zeros too.

#ifdef FOR_product
RESULT glfit_product(A a, B b) {
    RESULT result;
#if COLUMNS == 1
    for (int column = 1; column <= PARTS; column++) {
        double sum = -0.0lf;
        for (int i = 1; i <= ROWS; i++) sum += a[i - 1] * b[column - 1][i - 1];
        result[column - 1] = sum;
    }
#elif !IS_MATRIX
    for (int row = 1; row <= ROWS; row++) {
        double sum = -0.0lf;
        for (int i = 1; i <= COLUMNS; i++) sum += a[i - 1][row - 1] * b[i - 1];
        result[row - 1] = sum;
    }
#else
    for (int column = 1; column <= PARTS; column++) result[column - 1] = a * b[column - 1];
#endif
    return result;
}
#endif

#ifdef FOR_outerProduct
RESULT glfit_outerProduct(A a, B b) {
    RESULT result;
    for (int i = 0; i < PARTS * ROWS; i++) result[i / ROWS][i % ROWS] = a[i % ROWS] * b[i / ROWS];
    return result;
}
#endif

#ifdef FOR_transpose
RESULT glfit_transpose(A a) {
    RESULT result;
    for (int column = 0; column < COLUMNS; column++) {
        for (int row = 0; row < ROWS; row++) result[row][column] = a[column][row];
    }
    return result;
}
#endif

#if defined FOR_determinant || defined FOR_inverse
// The minor's columns and rows are those that follow, going round.
#define MINOR(i, j) a[(column + 1 + (i) % (ROWS - 1)) % ROWS][(row + 1 + (j) % (ROWS - 1)) % ROWS]

double glfit_cofactor(A a, int column, int row) {
#if ROWS == 2
    double minor = MINOR(0, 0);
#elif ROWS == 3
    double minor = MINOR(0, 0) * MINOR(1, 1) - MINOR(0, 1) * MINOR(1, 0);
#else
    double minor = -0.0lf;
    for (int i = 0; i < 3; i++) {
        minor += MINOR(0, i) * (MINOR(1, i + 1) * MINOR(2, i + 2) - MINOR(1, i + 2) * MINOR(2, i + 1));
    }
#endif
    // Of three, going round has already given the sign.
    return ROWS != 3 && (column + row) % 2 == 1 ? -minor : minor;
}

double glfit_determinant(A a) {
    double sum = -0.0lf;
    for (int row = 1; row <= ROWS; row++) sum += a[0][row - 1] * glfit_cofactor(a, 0, row - 1);
    return sum;
}

A glfit_inverse(A a) {
    A result;
    double sum = -0.0lf;
    for (int i = 0; i < ROWS * ROWS; i++) result[i % ROWS][i / ROWS] = glfit_cofactor(a, i / ROWS, i % ROWS);
    for (int row = 1; row <= ROWS; row++) sum += a[0][row - 1] * result[row - 1][0];
    for (int i = 0; i < ROWS * ROWS; i++) result[i / ROWS][i % ROWS] /= sum;
    return result;
}
#endif
