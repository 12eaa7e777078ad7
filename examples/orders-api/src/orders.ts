export interface Order {
  id: string;
  totalCents: number;
}
