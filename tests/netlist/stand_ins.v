// The primitives that Yosys has no working model of: both families' PLLs, and ECP5's block RAM.
`timescale 1ps / 1ps

// Times its reference, multiplies it by UP / DOWN, and reports lock a little later.
module pll_stand_in #(parameter UP = 1, DOWN = 1) (
    input reference, enable,
    output reg clock = 0, locked = 0
);
    time period;
    initial begin
        @(posedge reference) period = $time;
        @(posedge reference) period = $time - period;
        forever #(period * DOWN / UP / 2) clock = enable && !clock;
    end
    initial begin
        repeat (200) @(posedge reference);
        locked = enable;
    end
endmodule

module SB_PLL40_2_PAD #(
    parameter DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0, FEEDBACK_PATH = "SIMPLE",
    // A recovered design states every parameter and port.
    DELAY_ADJUSTMENT_MODE_FEEDBACK = "", DELAY_ADJUSTMENT_MODE_RELATIVE = "", TEST_MODE = 0,
    PLLOUT_SELECT_PORTB = "", SHIFTREG_DIV_MODE = 0, FDA_FEEDBACK = 0, FDA_RELATIVE = 0,
    ENABLE_ICEGATE_PORTA = 0, ENABLE_ICEGATE_PORTB = 0
) (
    input PACKAGEPIN, RESETB, BYPASS, EXTFEEDBACK, LATCHINPUTVALUE, SDI, SCLK,
    input [7:0] DYNAMICDELAY,
    output PLLOUTGLOBALA, PLLOUTGLOBALB, PLLOUTCOREA, PLLOUTCOREB, LOCK, SDO
);
    assign PLLOUTGLOBALA = PACKAGEPIN;
    pll_stand_in #(DIVF + 1, (DIVR + 1) << DIVQ) pll (
        PACKAGEPIN, RESETB && !BYPASS && FEEDBACK_PATH == "SIMPLE", PLLOUTGLOBALB, LOCK
    );
endmodule

module EHXPLLL #(
    parameter CLKI_DIV = 1, CLKFB_DIV = 1, CLKOP_DIV = 1, CLKOS_DIV = 1, FEEDBK_PATH = "CLKOP",
    CLKOP_ENABLE = "", CLKOS_ENABLE = "", CLKOP_CPHASE = 0, CLKOS_CPHASE = 0
) (
    input CLKI, CLKFB, RST, STDBY,
    output CLKOP, CLKOS, LOCK
);
    pll_stand_in #(CLKFB_DIV * CLKOP_DIV, CLKI_DIV * CLKOS_DIV) pll (
        CLKI, !RST && !STDBY && CLKOP_ENABLE == "ENABLED" && CLKOS_ENABLE == "ENABLED", CLKOS, LOCK
    );
endmodule

// DP16KD with its pins gathered into vectors, in the modes that Yosys maps to: unregistered
// outputs, rising clocks and a synchronous reset. Port A alone writes 36 bits, and B alone reads them.
module block_ram_stand_in #(
    parameter WIDTH_A = 18, WIDTH_B = 18, MODE_A = "NORMAL", MODE_B = "NORMAL",
    parameter [20479:0] INIT = 0
) (
    input CLKA, CEA, WEA, RSTA, CLKB, CEB, WEB, RSTB,
    input [13:0] ADA, ADB,
    input [17:0] DIA, DIB,
    output [17:0] DOA, DOB
);
    reg bits [0:18431];
    integer n;
    initial for (n = 0; n < 18432; n = n + 1) bits[n] = INIT[n / 18 * 20 + n % 18];

    // Addresses count data bits. Widths below 9 skip every ninth bit, which is for parity.
    function integer first_bit(input integer width, input [13:0] address);
        integer step;
        begin
            step = width < 9 ? width : width / 9 * 8;
            first_bit = address / step * step;
            first_bit = first_bit + first_bit / 8;
        end
    endfunction

    function [35:0] word(input integer width, input [13:0] address);
        integer at;
        begin
            word = 0;
            for (at = 0; at < width; at = at + 1) word[at] = bits[first_bit(width, address) + at];
        end
    endfunction

    // From 18 bits up, the low address bits enable each byte.
    function [35:0] merged(input integer width, input [13:0] address, input [35:0] data);
        integer at;
        begin
            merged = word(width, address);
            for (at = 0; at < width; at = at + 1)
                if (width < 18 || address[at / 9]) merged[at] = data[at];
        end
    endfunction

    `define PORT(CLK, CE, WE, RST, AD, DATA, WIDTH, MODE, OUT, WRITTEN, AT) \
        reg [35:0] OUT = 0, WRITTEN; \
        integer AT; \
        always @(posedge CLK) begin \
            if (CE && (!WE || MODE == "READBEFOREWRITE")) OUT <= word(WIDTH, AD); \
            if (CE && WE) begin \
                WRITTEN = merged(WIDTH, AD, DATA); \
                for (AT = 0; AT < WIDTH; AT = AT + 1) bits[first_bit(WIDTH, AD) + AT] <= WRITTEN[AT]; \
                if (MODE == "WRITETHROUGH") OUT <= WRITTEN; \
            end \
            if (RST) OUT <= 0; \
        end
    `PORT(CLKA, CEA, WEA, RSTA, ADA, {DIB, DIA}, WIDTH_A, MODE_A, out_a, written_a, at_a)
    `PORT(CLKB, CEB, WEB, RSTB, ADB, DIB, WIDTH_B, MODE_B, out_b, written_b, at_b)
    assign {DOB, DOA} = WIDTH_B == 36 ? out_b : {out_b[17:0], out_a[17:0]};
endmodule
