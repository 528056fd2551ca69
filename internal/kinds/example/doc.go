// Package example holds only tests. They register made-up kinds of target, as a
// new file in package kinds would, and show that the rest of scoper needs no change
// for them. kinds_test.go is a model for a new kind.
package example
