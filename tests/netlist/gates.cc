// Simulates gates, flip-flops and one-bit memories, and does work only where a net changes.
// A chip behind a UART is nearly always idle, and simulators that evaluate every cell on every
// clock take minutes over the self-test. gates.py builds the circuit.

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

using Nets = std::vector<int>;

// An output that is looked up in `table` by its inputs: a gate, or a memory's read port.
struct Lookup {
    int output, table, level;
    Nets inputs;
    bool queued;
};
// On each rising edge of its clock: a flip-flop (no table) or a memory's write port.
struct Store {
    int clock, output, table, data, enable;
    Nets address;
    bool queued;
};
struct Net {
    uint8_t value;
    Nets lookups, stores;
};
struct Table {
    std::vector<uint8_t> bits;
    Nets lookups;
};
struct Clock {
    double period, next;
    Nets due;
};

struct Circuit {
    std::vector<Net> nets;
    std::vector<Table> tables;
    std::vector<Lookup> lookups;
    std::vector<Store> stores;
    std::vector<Clock> clocks;
    std::vector<Nets> levels;
    Nets due, flipped;

    void wake_lookup(int n) {
        if (!lookups[n].queued) levels[lookups[n].level].push_back(n);
        lookups[n].queued = true;
    }
    void wake_store(int n) {
        if (!stores[n].queued) clocks[stores[n].clock].due.push_back(n);
        stores[n].queued = true;
    }
    void set(int net, uint8_t value) {
        if (nets[net].value == value) return;
        nets[net].value = value;
        for (int n : nets[net].lookups) wake_lookup(n);
        for (int n : nets[net].stores) wake_store(n);
    }
    size_t number(const Nets &bits) const {
        size_t total = 0;
        for (size_t n = 0; n < bits.size(); n++) total |= size_t(nets[bits[n]].value) << n;
        return total;
    }
    void settle() {
        for (Nets &level : levels) {
            for (int n : level) {
                Lookup &lookup = lookups[n];
                lookup.queued = false;
                set(lookup.output, tables[lookup.table].bits[number(lookup.inputs)]);
            }
            level.clear();
        }
    }
    void rise(Clock &clock) {
        due.clear();
        flipped.clear();
        due.swap(clock.due);
        for (int n : due) {
            Store &store = stores[n];
            uint8_t data = nets[store.data].value;
            store.queued = false;
            if (store.table < 0) {
                if (data != nets[store.output].value) flipped.push_back(store.output);
            } else if (nets[store.enable].value) {
                Table &table = tables[store.table];
                if (std::exchange(table.bits[number(store.address)], data) != data)
                    for (int reader : table.lookups) wake_lookup(reader);
            }
        }
        for (int net : flipped) set(net, !nets[net].value);
        settle();
    }
};

extern "C" {

Circuit *create(int nets, int levels) {
    auto *c = new Circuit;
    c->nets.resize(nets);
    c->levels.resize(levels);
    return c;
}
void destroy(Circuit *c) { delete c; }

void add_clock(Circuit *c, double period, double first) { c->clocks.push_back({period, first, {}}); }

int add_table(Circuit *c, const uint8_t *bits, int size) {
    c->tables.push_back({{bits, bits + size}, {}});
    return c->tables.size() - 1;
}

void add_lookup(Circuit *c, int output, int table, int level, const int *inputs, int size) {
    int n = c->lookups.size();
    c->lookups.push_back({output, table, level, {inputs, inputs + size}, false});
    c->tables[table].lookups.push_back(n);
    for (int net : c->lookups[n].inputs) c->nets[net].lookups.push_back(n);
    c->wake_lookup(n);
}

void add_store(Circuit *c, int clock, int output, int table, int data, int enable,
               const int *address, int size) {
    int n = c->stores.size();
    c->stores.push_back({clock, output, table, data, enable, {address, address + size}, false});
    for (int net : {data, enable}) c->nets[net].stores.push_back(n);
    for (int net : c->stores[n].address) c->nets[net].stores.push_back(n);
    c->wake_store(n);
}

void poke(Circuit *c, int net, int value) { c->set(net, value); }
int peek(Circuit *c, int net) { return c->nets[net].value; }

void run_until(Circuit *c, double time) {
    for (c->settle();;) {
        Clock *first = &c->clocks[0];
        for (Clock &clock : c->clocks)
            if (clock.next < first->next) first = &clock;
        if (first->next > time) return;
        c->rise(*first);
        first->next += first->period;
    }
}

}
