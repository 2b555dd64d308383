package main

import (
	"cmp"
	"fmt"
	"go/format"
	"maps"
	"path/filepath"
	"slices"
)

// variant is a definition as a distribution other than Jazzy has it.
type variant struct {
	definition
	distro string
}

func layoutName(distro string) string { return "cdr." + goName(distro) }

// addVariants gives each definition its variants from the folders in root/distros, whose names it returns.
func addVariants(root string, defs []definition) (distros []string, err error) {
	folders, err := filepath.Glob(filepath.Join(root, "distros", "*"))
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		distro := filepath.Base(folder)
		distros = append(distros, distro)
		theirs, err := load(folder)
		if err != nil {
			return nil, err
		}
		for _, def := range theirs {
			if err := addVariant(defs, variant{def, distro}); err != nil {
				return nil, fmt.Errorf("%s in %s: %w", def.rosName(), distro, err)
			}
		}
	}
	return distros, nil
}

// addVariant finds the definition of v's name. If Jazzy lacks v's package, the type has moved from another.
func addVariant(defs []definition, v variant) error {
	moved := !slices.ContainsFunc(defs, func(def definition) bool { return def.pkg == v.pkg })
	var found []*definition
	for i, def := range defs {
		if def.kind == v.kind && def.name == v.name && (moved || def.pkg == v.pkg) {
			found = append(found, &defs[i])
		}
	}
	if len(found) != 1 {
		return fmt.Errorf("it must stand for one of Jazzy's types, but there are %d of that name", len(found))
	}
	def := found[0]
	for i, part := range v.parts {
		// Nothing translates a constant, so a silent change of its number would change what a message means.
		for _, theirs := range part.constants {
			ours, shared := named(def.parts[i].constants, theirs.name)
			if shared && ours.value != theirs.value {
				return fmt.Errorf("%s is %s, but %s in Jazzy", theirs.name, theirs.value, ours.value)
			}
		}
		def.parts[i].elsewhere = append(def.parts[i].elsewhere, part)
	}
	def.variants = append(def.variants, v)
	return nil
}

// in returns the definition as a distribution has it.
func (def definition) in(distro string) definition {
	for _, v := range def.variants {
		if v.distro == distro {
			return v.definition
		}
	}
	return def
}

// hashesIn returns the hash of every message that a distribution puts on the wire, by its full name.
func hashesIn(distro string, defs []definition) map[string]string {
	types := catalogue{}
	for _, def := range defs {
		maps.Copy(types, wireTypes(def.in(distro)))
	}
	hashes := map[string]string{}
	for name := range types {
		hashes[name] = types.hash(name)
	}
	return hashes
}

// emitTables writes Jazzy's type hashes, and the hashes and the names that differ in each other distribution.
func emitTables(defs []definition, distros []string) ([]byte, error) {
	jazzy := hashesIn("jazzy", defs)
	var otherHashes, otherNames string
	for _, distro := range distros {
		hashes := hashesIn(distro, defs)
		// Type hashes came with Iron.
		maps.DeleteFunc(hashes, func(name, hash string) bool { return hash == jazzy[name] || distro < "iron" })
		names := map[string]string{}
		for _, def := range defs {
			if moved := def.in(distro); moved.pkg != def.pkg {
				names[def.rosName()] = moved.rosName()
			}
		}
		otherHashes += layoutName(distro) + ": " + literal(hashes) + ",\n"
		otherNames += layoutName(distro) + ": " + literal(names) + ",\n"
	}
	const template = "%spackage msgs\n\nimport %q\n\nvar hashes = map[string]string%s\n\n" +
		"var otherHashes = map[cdr.Layout]map[string]string{\n%s}\n\nvar otherNames = map[cdr.Layout]map[string]string{\n%s}\n"
	return format.Source(fmt.Appendf(nil, template, generatedHead, importRoot+"/cdr", literal(jazzy), otherHashes, otherNames))
}

func literal(table map[string]string) string {
	entries := ""
	for _, key := range slices.Sorted(maps.Keys(table)) {
		entries = cmp.Or(entries, "\n") + fmt.Sprintf("%q: %q,\n", key, table[key])
	}
	return "{" + entries + "}"
}
