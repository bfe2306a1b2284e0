// Reads a t3hex ledger with the packages of Go's checksum database: go run sumdb.go URL OLD_CHECKPOINT EXPORT.
package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func get(path string) []byte {
	return must(exec.Command("curl", "--fail", "--noproxy", "*", os.Args[1]+"/ledger/"+path).Output())
}

// Go's paths state the tiles' height, and call the entries "data".
func fetch(tile tlog.Tile) []byte {
	return get(strings.NewReplacer("tile/8/data", "tile/entries", "tile/8/", "tile/").Replace(tile.Path()))
}

type tiles struct{}

func (tiles) Height() int                     { return 8 }
func (tiles) SaveTiles([]tlog.Tile, [][]byte) {}
func (tiles) ReadTiles(wanted []tlog.Tile) (data [][]byte, _ error) {
	for _, tile := range wanted {
		data = append(data, fetch(tile))
	}
	return
}

func main() {
	key := must(note.NewVerifier(strings.Fields(string(get("keys")))[0]))
	open := func(signed []byte) tlog.Tree {
		lines := strings.Split(must(note.Open(signed, note.VerifierList(key))).Text, "\n")
		return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
	}
	tree, old := open(get("checkpoint")), open(must(os.ReadFile(os.Args[2])))
	hashes := tlog.TileHashReader(tree, tiles{})
	check(tlog.CheckTree(must(tlog.ProveTree(tree.N, old.N, hashes)), tree.N, tree.Hash, old.N, old.Hash))

	var count int64
	for count < tree.N {
		bundle := fetch(tlog.Tile{H: 8, L: -1, N: count / 256, W: int(min(256, tree.N-count))})
		for ; len(bundle) > 0; count++ {
			end := 2 + binary.BigEndian.Uint16(bundle)
			if leaf := tlog.RecordHash(bundle[2:end]); count%50 == 0 || count == tree.N-1 {
				check(tlog.CheckRecord(must(tlog.ProveRecord(tree.N, count, hashes)), tree.N, tree.Hash, count, leaf))
			}
			bundle = bundle[end:]
		}
	}

	var ours struct {
		Proof             tlog.RecordProof
		Entry, Checkpoint string
		Index             int64
	}
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(os.Args[3])))), "\n")
	check(json.Unmarshal([]byte(lines[len(lines)-1]), &ours))
	signed := open([]byte(ours.Checkpoint))
	check(tlog.CheckRecord(ours.Proof, signed.N, signed.Hash, ours.Index, tlog.RecordHash([]byte(ours.Entry))))
	fmt.Println(count)
}
