// A stand-in for ECP5's DP16KD, of which Yosys has no working model, with its pins as vectors.
// It has the modes that Yosys maps to: unregistered outputs, rising clocks and a synchronous reset.
// At 36 bits, port A only writes and port B only reads, and each takes the other's data pins.

module block_ram_stand_in #(
    parameter WIDTH_A = 18, WIDTH_B = 18, MODE_A = "NORMAL", MODE_B = "NORMAL",
    parameter [20479:0] INIT = 0
) (
    input CLKA, CEA, WEA, RSTA, CLKB, CEB, WEB, RSTB,
    input [13:0] ADA, ADB,
    input [17:0] DIA, DIB,
    output [17:0] DOA, DOB
);
    reg [35:0] rows [0:511];
    integer n;
    initial for (n = 0; n < 512; n = n + 1) rows[n] = {INIT[40 * n + 20 +: 18], INIT[40 * n +: 18]};

    wire [35:0] row_a = rows[ADA[13:5]], row_b = rows[ADB[13:5]];
    wire [35:0] merged_a, merged_b, out_a, out_b;
    block_ram_port #(WIDTH_A, MODE_A) a (CLKA, CEA, WEA, RSTA, ADA, {DIB, DIA}, row_a, merged_a, out_a);
    block_ram_port #(WIDTH_B, MODE_B) b (CLKB, CEB, WEB, RSTB, ADB, {18'b0, DIB}, row_b, merged_b, out_b);
    always @(posedge CLKA) if (CEA && WEA) rows[ADA[13:5]] <= merged_a;
    always @(posedge CLKB) if (CEB && WEB) rows[ADB[13:5]] <= merged_b;
    assign {DOB, DOA} = WIDTH_B == 36 ? out_b : {out_b[17:0], out_a[17:0]};
endmodule

module block_ram_port #(parameter WIDTH = 18, MODE = "NORMAL") (
    input CLK, CE, WE, RST,
    input [13:0] AD,
    input [35:0] data, row,
    output [35:0] merged,
    output reg [35:0] out = 0
);
    // Addresses count data bits. Every ninth bit is for parity, and widths below 9 skip it.
    localparam STEP = WIDTH < 9 ? WIDTH : WIDTH / 9 * 8;
    wire [4:0] address = AD[4:0] & ~(STEP - 1);
    wire [5:0] offset = address + address[4:3];
    wire [35:0] word = (36'b1 << WIDTH) - 1;
    // From 18 bits up, the low address bits enable each byte.
    wire [35:0] bytes = WIDTH < 18 ? ~36'b0 : {{9{AD[3]}}, {9{AD[2]}}, {9{AD[1]}}, {9{AD[0]}}};
    wire [35:0] mask = (word & bytes) << offset;
    assign merged = row & ~mask | data << offset & mask;

    always @(posedge CLK)
        if (RST) out <= 0;
        else if (CE && (!WE || MODE == "READBEFOREWRITE")) out <= row >> offset & word;
        else if (CE && MODE == "WRITETHROUGH") out <= merged >> offset & word;
endmodule
