// Package kernelext is what a notebook cell calls to show its results: [Show],
// [Check], [Progress] and [Must]. Notebooks import it with a dot.
//
// It speaks GoNB's display protocol, so cells work alike under GoNB and
// "pavlov run". In an ordinary program it prints plain text instead. It writes
// to standard error only when it is failing the cell.
package kernelext
