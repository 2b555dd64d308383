// Msggen writes a Go package for each folder of ROS 2 interface definitions,
// and a table of their type hashes.
//
//	msggen DIR
//
// The Go types have Jazzy's fields. DIR/distros/NAME holds the definitions whose fields differ in another
// distribution. Fields are matched by name: one that only Jazzy has is left out, and one that Jazzy lacks is
// sent with its default and dropped when it comes. A field with the comment "via passNAME" is left to that
// function of the Go package, which is given the Go field of the same name, or else the whole message.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: msggen DIR")
	}
	files, err := generate(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for path, source := range files {
		if err := os.WriteFile(path, source, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// load parses the definitions in the packages under root.
func load(root string) (defs []definition, err error) {
	paths, err := filepath.Glob(filepath.Join(root, "*", "*", "*.*"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		kind := filepath.Ext(path)[1:]
		if partNames[kind] == nil {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		pkg := filepath.Base(filepath.Dir(filepath.Dir(path)))
		name := filepath.Base(path[:len(path)-len(kind)-1])
		def, err := parse(pkg, kind, name, string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		defs = append(defs, def)
	}
	return defs, nil
}

// generate returns the Go source for every package under root, by path.
func generate(root string) (map[string][]byte, error) {
	all, err := load(root)
	if err != nil {
		return nil, err
	}
	distros, err := addVariants(root, all)
	if err != nil {
		return nil, err
	}
	packages := map[string][]definition{}
	known := catalogue{}
	for _, def := range all {
		packages[def.pkg] = append(packages[def.pkg], def)
		if def.kind == "msg" {
			known[def.pkg+"/"+def.name] = def.parts[0]
		}
	}
	files, sources := map[string][]byte{}, map[string][]byte{}
	for pkg, defs := range packages {
		source, err := emit(pkg, defs, known)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pkg, err)
		}
		files[filepath.Join(root, pkg, "generated.go")] = source
		sources[pkg] = source
	}
	files[filepath.Join(root, "generated_test.go")], err = emitList(packages, sources)
	if err != nil {
		return nil, err
	}
	files[filepath.Join(root, "generated.go")], err = emitTables(all, distros)
	return files, err
}
