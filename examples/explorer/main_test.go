package main

import "fmt"

func Example_lockstep() {
	fmt.Println(simulate("flat"))
	// Output:
	// done: 99 % of the floor is cleaned
	// <nil>
}
