// A board around `top`: its oscillator, and a serial bridge at 1 Mbaud worked over stdin and stdout.
// For each line read, one byte's time passes and one line is written. All numbers are hexadecimal.
//   read:    a byte to send, or 100 for none
//   written: the byte received, or 100 for none; then led_pass and led_fail
`timescale 1ps / 1ps

module bench;
    localparam BIT = 1_000_000, NONE = 9'h100, STDIN = 32'h8000_0000;

    reg osc = 0, rx = 1;
    wire tx, led_pass, led_fail;
    top chip (.osc(osc), .rx(rx), .tx(tx), .led_pass(led_pass), .led_fail(led_fail));
    always #(BIT / `OSCILLATOR_MHZ / 2) osc = !osc;

    reg [7:0] arriving, received;
    integer arrivals = 0, reported = 0;
    always @(negedge tx) begin
        #(BIT / 2);
        repeat (8) #BIT arriving = {tx, arriving[7:1]};
        #BIT if (tx) begin
            received = arriving;
            arrivals = arrivals + 1;
        end
    end

    reg [8:0] order;
    reg [9:0] frame;
    initial begin
        while ($fscanf(STDIN, "%h", order) == 1) begin
            frame = order == NONE ? 10'h3ff : {1'b1, order[7:0], 1'b0};
            repeat (10) begin
                {frame, rx} = {1'b1, frame};
                #BIT;
            end
            if (arrivals > reported + 1) $fatal(1, "the chip sends faster than 1 Mbaud");
            $display("%h %h %h", arrivals == reported ? NONE : {1'b0, received}, led_pass, led_fail);
            $fflush;
            reported = arrivals;
        end
        $finish;
    end
endmodule
