// Matrices of doubles. A and B are the operands' types, and A has COLUMNS and ROWS. RESULT has PARTS columns or
// components. The file is compiled for one function at a time, which a macro such as FOR_inverse names.
//
// These are loops, since each double's operation is a few hundred instructions wherever it is written. Mesa unrolls any
// loop whose counter indexes the whole of an array, so each round works on the first part and moves the others down.

#define MOVE_DOWN(parts, count) for (int j = 1; j < count; j++) parts[j - 1] = parts[j]

#if defined FOR_product && COLUMNS > 1 && !IS_MATRIX
RESULT glfit_product(A a, B b) {
    // Adding to this leaves every number as it is, both zeros too.
    RESULT result = RESULT(-0.0lf);
    for (int i = 0; i < COLUMNS; i++) {
        result += a[0] * b[0];
        MOVE_DOWN(a, COLUMNS);
        MOVE_DOWN(b, COLUMNS);
    }
    return result;
}
#elif defined FOR_product || defined FOR_outerProduct
#ifdef FOR_product
RESULT glfit_product(A a, B b) {
#else
RESULT glfit_outerProduct(A a, B b) {
#endif
    RESULT result = RESULT(0.0lf);
    for (int i = 0; i < PARTS; i++) {
        MOVE_DOWN(result, PARTS);
#if IS_MATRIX
        result[PARTS - 1] = a * b[0];
#else
        result[PARTS - 1] = dot(a, b[0]);
#endif
        MOVE_DOWN(b, PARTS);
    }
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
    for (int end = 1; end <= ROWS; end++) sum += a[0][end - 1] * glfit_cofactor(a, 0, end - 1);
    return sum;
}

A glfit_inverse(A a) {
    A result;
    double sum = -0.0lf;
    for (int i = 0; i < ROWS * ROWS; i++) result[i % ROWS][i / ROWS] = glfit_cofactor(a, i / ROWS, i % ROWS);
    for (int end = 1; end <= ROWS; end++) sum += a[0][end - 1] * result[end - 1][0];
    for (int i = 0; i < ROWS * ROWS; i++) result[i / ROWS][i % ROWS] /= sum;
    return result;
}
#endif
