package main

import "fmt"

func Example_lockstep() {
	fmt.Println(simulate("flat"))
	// Output:
	// done: coverage 1.00
	// <nil>
}
