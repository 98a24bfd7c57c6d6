// Clocks a CXXRTL model at native speed. cxxrtl.py puts the model and PORTS ahead of this file.

#include <algorithm>
#include <cstdint>

using chunk = uint32_t;

template <size_t N> chunk *chunks(cxxrtl::value<N> &port) { return port.data; }
template <size_t N> chunk *chunks(cxxrtl::wire<N> &port) { return port.curr.data; }

struct Model {
    cxxrtl_design::p_top top;
    bool settles_at_once = top.eval();

    // Computes a rising edge. Until commit(), the outputs show what that edge samples.
    void rise() {
        if (!settles_at_once) {
            top.p_clk.set(false);
            top.step();
        }
        top.prev_p_clk.set(false);
        top.p_clk.set(true);
        top.eval();
    }
    void commit() { top.commit(); }
};

// One end of a stream: `beats` holds `length` payloads, of which `moved` have crossed.
struct Stream {
    chunk *payload, *valid, *ready, *beats;
    uint64_t *clocks;  // When each beat crossed.
    uint64_t width, length, moved;

    bool pending() const { return moved < length; }
    chunk *next() const { return beats + moved * width; }
};

// The far end of a UART, 8N1, which keeps its own time and may run fast or slow.
struct Line {
    chunk *rx, *tx;
    double clocks_per_bit;
    double send_clock, receive_clock;  // Clocks until the next bit is due.
    uint32_t sending, receiving;       // Shift registers; zero when idle.
};

extern "C" {

Model *create() { return new Model; }
void destroy(Model *model) { delete model; }

chunk *port(Model *model, int index) {
    auto &top = model->top;
    chunk *ports[] = {PORTS};
    return ports[index];
}

// Runs from clock `now` to `until`, or until the sink is full or has seen `ends` beats with
// `end_bit` set. Returns the clock reached.
uint64_t pump(Model *model, Stream *sources, int source_count, Stream *sink, int end_bit,
              uint64_t *ends, uint64_t now, uint64_t until) {
    *sink->ready = 1;
    for (; now < until && sink->pending() && *ends; now++) {
        for (Stream *source = sources; source < sources + source_count; source++)
            if ((*source->valid = source->pending()))
                std::copy_n(source->next(), source->width, source->payload);
        model->rise();
        for (Stream *source = sources; source < sources + source_count; source++)
            if (*source->valid && *source->ready) source->clocks[source->moved++] = now;
        if (*sink->valid) {
            std::copy_n(sink->payload, sink->width, sink->next());
            sink->clocks[sink->moved++] = now;
            *ends -= end_bit < 0 || (sink->payload[end_bit / 32] >> end_bit % 32 & 1);
        }
        model->commit();
    }
    return now;
}

// Runs for `clocks`, sending bytes back to back on `rx` and decoding those on `tx`.
void exchange(Model *model, Line *line, Stream *outgoing, Stream *incoming, uint64_t clocks) {
    const uint32_t stop_bit = 1 << 9, marker = 1 << 9;
    while (clocks--) {
        if (--line->send_clock <= 0) {
            if (!line->sending && outgoing->pending())
                line->sending = stop_bit | outgoing->beats[outgoing->moved++] << 1;
            *line->rx = line->sending ? line->sending & 1 : 1;
            line->send_clock += line->clocks_per_bit;
            line->sending >>= 1;
        }
        model->rise();
        if (!line->receiving && !*line->tx) {
            line->receiving = marker;  // It reaches bit 0 once the start and data bits are in.
            line->receive_clock = line->clocks_per_bit / 2;
        }
        if (line->receiving && --line->receive_clock <= 0) {
            line->receive_clock += line->clocks_per_bit;
            if (line->receiving & 1) {
                if (*line->tx && incoming->pending())
                    incoming->beats[incoming->moved++] = line->receiving >> 2;
                line->receiving = 0;
            } else {
                line->receiving = line->receiving >> 1 | *line->tx << 9;
            }
        }
        model->commit();
    }
}

}
